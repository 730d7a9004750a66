from awml.cli import run

run()
