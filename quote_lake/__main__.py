"""The entry point of `python -m quote_lake`."""

from quote_lake.cli.main import main

if __name__ == "__main__":
    main(prog_name="quote-lake")
