"""Whether a store keeps what it acknowledged through kills, a full disk and a crowd."""
