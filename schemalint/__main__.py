from schemalint.cli import main

main(prog_name="schemalint")
