from serank.cli import main

raise SystemExit(main())
