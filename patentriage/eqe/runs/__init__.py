"""Putting papers to models. A run only collects replies; `scoring` reads them, now or later."""
