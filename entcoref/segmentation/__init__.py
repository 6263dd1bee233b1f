"""Only a name that pickles use. The code is in `entcoref.text`."""
