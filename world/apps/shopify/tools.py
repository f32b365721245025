"""What an agent can do in Shopify."""
