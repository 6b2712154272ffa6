"""From cases to figures. Each module gives one part of the JSON report."""
