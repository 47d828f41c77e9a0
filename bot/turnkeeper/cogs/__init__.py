"""Internal: slash commands and controls. A handler parses, calls one use case, and returns a reply.

Every module here that has a `setup` is loaded at start-up. `tree` then adds what games declare.
"""
