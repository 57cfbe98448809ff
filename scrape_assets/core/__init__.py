"""What every other package builds on: settings, the data folder, errors, URLs and campaigns."""
