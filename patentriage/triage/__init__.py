"""Classification, routing and verification, and the pipeline that joins them."""
