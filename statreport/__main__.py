from statreport.cli.main import script

script()
