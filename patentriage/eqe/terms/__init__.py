"""How close a model holds terms that the law keeps apart, such as novel and inventive."""
