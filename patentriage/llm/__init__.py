"""Language models: providers, consent, reply cache, cost and audit log."""
