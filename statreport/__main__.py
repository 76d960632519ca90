import sys

from statreport.cli.main import main

sys.exit(main())
