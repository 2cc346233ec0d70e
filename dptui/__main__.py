from dptui.cli import main

main()
