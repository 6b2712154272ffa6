"""Files and standard input, turned into ideas and table rows."""
