"""What the endpoint keeps, and what its replicas share: rows in a database, and each check's run folder.

A function that takes a `Connection` and changes an owner's rows must run in a transaction for that owner.
"""
