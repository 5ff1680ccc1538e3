"""The passages and pictures that items are written from."""
