"""Operations and capsule studies: their files, frames and split."""
