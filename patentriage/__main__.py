from patentriage.cli.main import main

main()
