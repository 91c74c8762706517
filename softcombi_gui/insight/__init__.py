"""What the campaign has learnt."""
