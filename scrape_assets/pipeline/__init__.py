"""The stages of a run, a package each: frames and clients in, frames out."""
