from entcoref.cli import main

raise SystemExit(main())
