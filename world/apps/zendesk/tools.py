"""What an agent can do in Zendesk."""
