"""Train a parser: `python train.py aligner=hybrid dataset=little_prince`. See docs/training.md."""

from amrlit.training.main import main

if __name__ == "__main__":
    main()
