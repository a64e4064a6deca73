from factwright.cli import main

raise SystemExit(main())
