"""From sound to utterances. Only `recogniser` needs pocketsphinx."""
