"""The sentences that the pages, the terminal and the exports share."""
