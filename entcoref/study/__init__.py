"""`entcoref compare`: several systems, trained and scored under the same conditions."""
