"""What an analyst looks at: groups, the queue and the table's health."""
