"""A batch's folder: its ledger, index, gallery and plots."""
