_target_: amrlit.align.jamr.JamrAligner
