"""Each chapter's drawings and exercise checks. The text lives in the notebooks."""
