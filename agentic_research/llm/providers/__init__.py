"""One module for each service that runs models. `catalog` knows them without importing their SDKs."""
