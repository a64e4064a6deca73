"""Search providers, one module each. `providers.Search` is their interface."""
