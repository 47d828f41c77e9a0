"""Life between expeditions: safe places, long rests, wages and the retired."""
