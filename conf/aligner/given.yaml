_target_: amrlit.align.given.GivenAligner
