"""One step over one campaign: frames and clients in, frames out."""
