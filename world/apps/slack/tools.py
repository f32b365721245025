"""What an agent can do in Slack."""
