"""One function a command, named after it, in the module that shares its name with the one that declares it."""
