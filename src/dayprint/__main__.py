from dayprint.cli import main

main()
