"""Work on a whole database: migrating, checking, copying and backing it up."""
