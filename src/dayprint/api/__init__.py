"""The public interface, which joins the packages: one file for each thing a user does."""
