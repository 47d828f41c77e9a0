"""Adding what each game declares to the command tree: its options, its words and its commands.

Discord has one tree for every campaign, so the tree offers all that any game has, with the game's
title in the description. Using it in a campaign of another game is refused.
"""
