-- Every dispatch lists the helpers who can be pinged, who may be few among many imported ones.
CREATE INDEX members_who_help ON members (telegram_id) WHERE role != 'patient' AND telegram_id NOT NULL;
