"""What conditions do: reading an effect, its modifiers, and its damage and healing."""
