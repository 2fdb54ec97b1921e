-- When an import last gave an entry its approval date, because the file had none.
ALTER TABLE library ADD imported_at MOMENT TEXT;
