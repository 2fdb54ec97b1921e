-- A made-up community's database, as release 0.2.0 left it. Never edit it.
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'carerelay','001_first','2027-01-01 10:35:51.151149+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'carerelay','002_skimmed_talk','2027-01-02 06:04:50.876114+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'carerelay','003_volunteers','2027-01-02 06:04:50.877177+00:00');
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    topic INTEGER,
    message INTEGER,
    person INTEGER,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    crisis BOOLEAN NOT NULL,
    reason TEXT NOT NULL,
    thread INTEGER REFERENCES threads,
    reminders INTEGER NOT NULL,
    remind_at MOMENT TEXT,
    taken_by INTEGER
);
INSERT INTO "alerts" VALUES(1,-1002000000001,NULL,8,7000000005,'Vole','My dad has crushing chest pain spreading to his left arm and he is sweating',0,'chest pain',NULL,0,'2027-01-04T12:07:00+00:00',NULL);
CREATE TABLE answers (
    question TEXT NOT NULL REFERENCES questions,
    id TEXT NOT NULL,
    author TEXT,
    answered_at MOMENT TEXT,
    text TEXT NOT NULL DEFAULT '',
    voice_seconds REAL NOT NULL DEFAULT 0,
    accepted BOOLEAN NOT NULL DEFAULT 0,
    followed_up BOOLEAN NOT NULL DEFAULT 0,
    PRIMARY KEY (question, id)
);
INSERT INTO "answers" VALUES('2548bf8256114948a92ef7be991536cc','1','Badger','2027-01-04T12:00:00+00:00','Oat baths helped me.',0.0,0,0);
INSERT INTO "answers" VALUES('2548bf8256114948a92ef7be991536cc','2','Dr Owl','2027-01-04T12:00:00+00:00','Avoid soap.',0.0,1,0);
INSERT INTO "answers" VALUES('539f5108e324446795666bee3c059fc6','3','Dr Owl','2027-01-04T12:02:00+00:00','Try an emollient.',0.0,0,0);
CREATE TABLE applications (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people,
    role TEXT NOT NULL,
    step TEXT NOT NULL,
    fields JSON TEXT NOT NULL,
    state TEXT NOT NULL,
    active_at MOMENT TEXT NOT NULL
);
INSERT INTO "applications" VALUES(1,7000000007,'doctor','named','{"title": "Skin nurse", "departments": ["dermatology"], "credentials": "Reg. 0000, Woodland Clinic", "profile": "", "languages": ["en"], "quiet_hours": "22:00-07:00 Europe/London", "named": true}','submitted','2027-01-04T12:02:00+00:00');
CREATE TABLE attachments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sender INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    anchor INTEGER NOT NULL,
    kind TEXT NOT NULL,
    album TEXT,
    UNIQUE (chat, message)
);
INSERT INTO "attachments" VALUES(1,7000000002,7000000002,4,4,'photo',NULL);
CREATE TABLE bans (person INTEGER PRIMARY KEY);
INSERT INTO "bans" VALUES(7000000006);
CREATE TABLE departments (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL DEFAULT '',
    description TEXT NOT NULL DEFAULT ''
);
INSERT INTO "departments" VALUES('dermatology','Dermatology','Skin, hair and nails: rashes, spots, itching, moles and hair loss');
INSERT INTO "departments" VALUES('cardiology','Cardiology','The heart and circulation: chest pain, palpitations, blood pressure and cholesterol');
INSERT INTO "departments" VALUES('general','General medicine','Anything that fits no one specialty: fever, tiredness, check-up results and questions about medicines');
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people,
    message INTEGER NOT NULL,
    text TEXT NOT NULL,
    due_at MOMENT TEXT
);
INSERT INTO "drafts" VALUES(1,7000000002,9,'An unplaced thought about cream','2027-01-04T12:12:00+00:00');
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    details JSON TEXT NOT NULL
);
CREATE TABLE follow_ups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL REFERENCES threads,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    text TEXT NOT NULL,
    audience TEXT NOT NULL
);
INSERT INTO "follow_ups" VALUES(1,2,7000000002,7,'Both arms.','helpers');
CREATE TABLE fragments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL REFERENCES threads,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "fragments" VALUES(1,1,-1002000000001,5,'It began in spring.');
CREATE TABLE groups (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    enabled BOOLEAN NOT NULL,
    noticing BOOLEAN NOT NULL,
    noticing_by_topic JSON TEXT NOT NULL,
    offered_at MOMENT TEXT
);
INSERT INTO "groups" VALUES(-1002000000001,'Woodland Health',1,0,'{}',NULL);
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    update_id INTEGER NOT NULL UNIQUE,
    payload JSON TEXT,
    starts INTEGER NOT NULL DEFAULT 0,
    pressing BOOLEAN NOT NULL DEFAULT 0,
    received_at MOMENT TEXT NOT NULL
, skimmed BOOLEAN NOT NULL DEFAULT 0);
INSERT INTO "inbox" VALUES(1,1,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(2,2,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(3,3,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(4,4,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(5,5,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(6,6,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(7,7,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(8,8,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(9,9,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(10,10,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(11,11,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(12,12,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(13,13,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(14,14,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(15,15,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(16,16,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(17,17,NULL,0,0,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(18,18,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(19,19,NULL,0,1,'2027-01-04T12:00:00+00:00',0);
INSERT INTO "inbox" VALUES(20,20,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(21,21,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(22,22,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(23,23,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(24,24,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(25,25,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(26,26,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(27,27,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(28,28,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(29,29,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(30,30,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(31,31,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(32,32,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(33,33,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(34,34,NULL,0,0,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(35,35,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(36,36,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(37,37,NULL,0,1,'2027-01-04T12:02:00+00:00',0);
INSERT INTO "inbox" VALUES(38,38,'{"update_id": 38, "message": {"message_id": 40, "date": 1799064600, "chat": {"id": -1002000000001, "type": "supergroup", "title": "Made-up group"}, "from": {"id": 7000000005, "is_bot": false, "first_name": "Vole"}, "text": "See you at the picnic"}}',0,0,'2027-01-04T12:10:00+00:00',1);
CREATE TABLE members (
    id TEXT PRIMARY KEY,
    role TEXT NOT NULL DEFAULT 'patient',
    name TEXT NOT NULL DEFAULT '',
    telegram_id INTEGER UNIQUE,
    verified BOOLEAN NOT NULL DEFAULT 0,
    -- Apart from `verified`, so that importing a roster again cannot undo a moderator's decision.
    revoked BOOLEAN NOT NULL DEFAULT 0,
    source TEXT NOT NULL DEFAULT 'import',
    departments JSON TEXT NOT NULL DEFAULT '[]',
    title TEXT NOT NULL DEFAULT '',
    hospital TEXT NOT NULL DEFAULT '',
    hospital_tier TEXT NOT NULL DEFAULT '',
    profile TEXT NOT NULL DEFAULT '',
    reputation REAL NOT NULL DEFAULT 0,
    patients_helped INTEGER NOT NULL DEFAULT 0,
    thanks INTEGER NOT NULL DEFAULT 0,
    joined_at MOMENT TEXT,
    diagnosed_at MOMENT TEXT,
    conditions JSON TEXT NOT NULL DEFAULT '[]',
    stages JSON TEXT NOT NULL DEFAULT '[]',
    carer BOOLEAN NOT NULL DEFAULT 0,
    languages JSON TEXT NOT NULL DEFAULT '[]',
    -- The secret in the one-time link that binds a Telegram account to this record.
    invitation TEXT UNIQUE
);
INSERT INTO "members" VALUES('Dr Owl','doctor','',7000000003,1,0,'import','["dermatology"]','GP','','','',0.0,0,0,NULL,NULL,'[]','[]',0,'[]',NULL);
INSERT INTO "members" VALUES('Badger','peer','',7000000004,1,0,'import','[]','','','','',0.0,0,0,NULL,'2015-06-01T00:00:00+00:00','["eczema"]','[]',0,'[]',NULL);
INSERT INTO "members" VALUES('0b3ab6d443034fc6b41883d79a7030b8','patient','',7000000002,0,0,'chat','[]','','','','',0.0,0,0,'2027-01-04T12:00:00+00:00',NULL,'[]','[]',0,'[]',NULL);
CREATE TABLE model_sources (
    model INTEGER NOT NULL REFERENCES models,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    labelled BOOLEAN NOT NULL,
    PRIMARY KEY (model, question, answer)
) WITHOUT ROWID;
INSERT INTO "model_sources" VALUES(1,'q','',0);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    engine TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    trained_at MOMENT TEXT NOT NULL,
    rows INTEGER NOT NULL,
    first_asked_at MOMENT TEXT,
    last_asked_at MOMENT TEXT,
    seed INTEGER NOT NULL,
    device TEXT NOT NULL,
    encoder TEXT NOT NULL,
    departments JSON TEXT NOT NULL,
    figures JSON TEXT NOT NULL,
    checksums JSON TEXT NOT NULL
);
INSERT INTO "models" VALUES(1,'router','starter','starter','good','2027-01-04T12:02:00+00:00',0,NULL,NULL,0,'cpu','made-up@1','["general"]','{"accuracy": 0.5}','{}');
CREATE TABLE moderator_actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    moderator INTEGER,
    action TEXT NOT NULL,
    person INTEGER,
    thread INTEGER,
    detail TEXT NOT NULL,
    at MOMENT TEXT NOT NULL
);
INSERT INTO "moderator_actions" VALUES(1,7000000001,'enable-group',NULL,NULL,'Woodland Health','2027-01-04T12:00:00+00:00');
INSERT INTO "moderator_actions" VALUES(2,7000000001,'set',NULL,NULL,'emergency_number','2027-01-04T12:00:00+00:00');
INSERT INTO "moderator_actions" VALUES(3,7000000001,'set',NULL,NULL,'departments','2027-01-04T12:00:00+00:00');
INSERT INTO "moderator_actions" VALUES(4,7000000001,'ban',7000000006,NULL,'','2027-01-04T12:02:00+00:00');
INSERT INTO "moderator_actions" VALUES(5,7000000001,'retrain',NULL,NULL,'','2027-01-04T12:02:00+00:00');
CREATE TABLE notes (name TEXT PRIMARY KEY, value JSON TEXT NOT NULL);
INSERT INTO "notes" VALUES('bot username','"carerelay_bot"');
INSERT INTO "notes" VALUES('last retention','"2027-01-04T12:00:00+00:00"');
INSERT INTO "notes" VALUES('last backup','"2027-01-04T12:00:00+00:00"');
INSERT INTO "notes" VALUES('last retraining','"2027-01-04T12:00:00+00:00"');
INSERT INTO "notes" VALUES('last digest','"2027-01-04T12:00:00+00:00"');
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    part INTEGER NOT NULL,
    thread INTEGER REFERENCES threads,
    body JSON TEXT,
    digest TEXT NOT NULL,
    urgent BOOLEAN NOT NULL,
    edit_only BOOLEAN NOT NULL,
    topic INTEGER,
    reply_to INTEGER,
    message INTEGER,
    failed BOOLEAN NOT NULL,
    attempts INTEGER NOT NULL,
    timeouts INTEGER NOT NULL,
    retry_at MOMENT TEXT,
    written_at MOMENT TEXT,
    UNIQUE (kind, subject, chat, serial, part)
);
INSERT INTO "outbox" VALUES(1,7000000001,'note',0,3298359202242327697,0,NULL,NULL,'231a48c50dea79d9',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(2,7000000001,'note',0,4144989544222938188,0,NULL,NULL,'6555542767a0d9af',0,0,NULL,NULL,3,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(3,7000000002,'note',0,4458506211242960917,0,NULL,NULL,'231a48c50dea79d9',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(4,7000000002,'note',0,1567799903800535890,0,NULL,NULL,'89e01a2190182e88',0,0,NULL,NULL,3,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(5,-1002000000001,'note',0,2583902012189259657,0,NULL,NULL,'6229bafd4e05e664',0,0,NULL,1,2,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(6,7000000001,'preference',0,2874549343829084550,0,NULL,NULL,'f5c1306c6cfe6a0b',0,0,NULL,NULL,4,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(7,7000000003,'note',0,4503404005665228358,0,NULL,NULL,'d3f55593c9380238',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(8,7000000003,'note',0,1157425377279948150,0,NULL,NULL,'6555542767a0d9af',0,0,NULL,NULL,3,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(9,7000000004,'note',0,2192978210583949481,0,NULL,NULL,'d3f55593c9380238',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(10,7000000004,'note',0,2968583662767980272,0,NULL,NULL,'6555542767a0d9af',0,0,NULL,NULL,3,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(11,7000000001,'note',0,720311917842636197,0,NULL,NULL,'befceb197f64e9eb',0,0,NULL,NULL,6,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(12,7000000001,'preference',0,435826159148743882,0,NULL,NULL,'f5c1306c6cfe6a0b',0,0,NULL,NULL,7,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(13,7000000001,'note',0,3833004164713135007,0,NULL,NULL,'7c1abd5f448dd357',0,0,NULL,NULL,9,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(14,7000000001,'preference',1,67092215217434858,0,NULL,NULL,'191d5be2bdce2181',0,0,NULL,NULL,10,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(15,7000000001,'note',0,4731879233520252,0,NULL,NULL,'d51abc97d86a30b9',0,0,NULL,NULL,12,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(16,7000000001,'preference',5,467554018269524822,0,NULL,NULL,'5ec2244eb1d5ef3b',0,0,NULL,NULL,13,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(17,7000000001,'note',0,3052160631506551080,0,NULL,NULL,'810eb1144881b124',0,0,NULL,NULL,15,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(18,-1002000000001,'card',1,0,0,1,NULL,'951a2336e71d7d9a',0,0,NULL,3,4,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(19,7000000003,'ping',1,0,0,1,NULL,'4fb416c50ebfdbe6',0,0,NULL,NULL,4,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(20,7000000004,'ping',2,0,0,1,NULL,'de404ac0ee21311f',0,0,NULL,NULL,4,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(21,-1002000000001,'answer',1,0,0,1,NULL,'cc086f53b661966a',0,0,NULL,3,6,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(22,7000000004,'receipt',1,0,0,1,NULL,'a7029399b5b6ace0',0,0,NULL,5,6,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(23,7000000001,'scores',1,0,0,1,NULL,'b6a5f0f1815d0399',0,0,NULL,NULL,16,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(24,-1002000000001,'answer',2,0,0,1,NULL,'ea9e1b56a8e295c3',0,0,NULL,3,7,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(25,7000000003,'receipt',2,0,0,1,NULL,'1f8b573092ff88c1',0,0,NULL,5,6,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(26,7000000003,'note',0,4337776898104786452,0,NULL,NULL,'23c162a32bc5a3c3',0,0,NULL,NULL,7,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(27,7000000002,'note',0,631120033964598355,0,NULL,NULL,'24e354f33576aee5',0,0,NULL,NULL,5,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(28,7000000002,'card',2,0,0,2,NULL,'110345c9f0ea592e',0,0,NULL,4,6,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(29,7000000003,'ping',3,0,0,2,NULL,'0d0fb1211ea0fdc3',0,0,NULL,NULL,8,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(30,7000000003,'media',1,0,0,2,NULL,'119b497d0781187f',0,0,NULL,NULL,9,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(31,7000000003,'follow-up',1,0,0,2,NULL,'5f5175536bb35a17',0,0,NULL,NULL,10,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(32,7000000002,'note',0,2431096749986470987,0,2,NULL,'2bdf47c4777d13e4',0,0,NULL,4,8,0,0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "outbox" VALUES(33,7000000002,'draft',1,0,0,NULL,NULL,'62f4d4032a898b52',0,0,NULL,9,10,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(34,-1002000000001,'advice',8,0,0,NULL,NULL,'f88f9a71f72a13a9',1,0,NULL,8,9,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(35,7000000001,'alert',1,0,0,NULL,NULL,'1cbe740f8340d037',1,0,NULL,NULL,17,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(36,7000000006,'note',0,983187985072771877,0,NULL,NULL,'9529d9582628965b',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(37,7000000001,'note',0,3775845068436531541,0,NULL,NULL,'aabe5441f51d53d1',0,0,NULL,NULL,19,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(38,7000000007,'note',0,2325943434404846803,0,NULL,NULL,'a36eb25b7a313f31',0,0,NULL,NULL,2,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(39,7000000007,'note',0,494710357708624472,0,NULL,NULL,'6555542767a0d9af',0,0,NULL,NULL,3,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(40,7000000007,'note',0,3350362181116111926,0,NULL,NULL,'85a4e9435cd7983f',0,0,NULL,NULL,5,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(41,7000000007,'form',0,4565540493062993795,0,NULL,NULL,'dcaf1b3221d966b5',0,0,NULL,NULL,6,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(42,7000000007,'form',0,455617548915202349,0,NULL,NULL,'3720b69e0f58bf28',0,0,NULL,NULL,8,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(43,7000000007,'form',0,2089270017578839016,0,NULL,NULL,'5bc272fcdad08faf',0,0,NULL,NULL,9,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(44,7000000007,'form',0,527306657053571327,0,NULL,NULL,'7d588330ee2d153c',0,0,NULL,NULL,11,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(45,7000000007,'form',0,779235175182605826,0,NULL,NULL,'1ccefbd68cc1cb97',0,0,NULL,NULL,12,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(46,7000000007,'form',0,2643860905085646582,0,NULL,NULL,'ea21ea90b4726030',0,0,NULL,NULL,13,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(47,7000000007,'form',0,3861955400218127101,0,NULL,NULL,'7360c6c4335a7563',0,0,NULL,NULL,15,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(48,7000000007,'note',0,2417635197425360311,0,NULL,NULL,'76f07725cfb00b04',0,0,NULL,NULL,16,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(49,7000000001,'application',1,0,0,NULL,NULL,'59ff919fc5b7ceb8',0,0,NULL,NULL,20,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(50,7000000001,'note',0,1964677425905121171,0,NULL,NULL,'8f890fa9f79eaa50',0,0,NULL,NULL,22,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(51,7000000001,'note',0,3037912731349686661,0,NULL,NULL,'9ac17acb4755bff1',0,0,NULL,NULL,24,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(52,7000000002,'answer',3,0,0,2,'{"lines": [["Answer to #2 from a verified clinician · GP", "bold"], ["Try an emollient.", "quote"], ["General information, not a consultation.", "italic"]], "silent": false, "buttons": [[["✓ Accept this answer", "accept:3", ""]], [["Report", "report:3", ""]]], "asks_for_reply": false}','9f53b92120c2d0a8',0,0,NULL,4,NULL,0,1,0,'2027-01-04T12:02:00.500000+00:00','2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(53,7000000003,'receipt',3,0,0,2,NULL,'fb8298c6878817fc',0,0,NULL,11,12,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
INSERT INTO "outbox" VALUES(54,7000000001,'scores',2,0,0,2,NULL,'9e9fcedd47b0db5e',0,0,NULL,NULL,25,0,0,0,NULL,'2027-01-04T12:02:00+00:00');
CREATE TABLE passes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    moderator INTEGER NOT NULL,
    expires_at MOMENT TEXT NOT NULL
);
INSERT INTO "passes" VALUES(1,'68b8320db6f829259b7fb8fb79a75199be4273744b464e7db29d6be7c06a3b4a','link',7000000001,'2027-01-04T12:12:00+00:00');
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    reachable BOOLEAN NOT NULL,
    saw_terms BOOLEAN NOT NULL,
    moderator BOOLEAN NOT NULL,
    paused_until MOMENT TEXT,
    quiet_hours TEXT,
    named BOOLEAN NOT NULL,
    wants_offers BOOLEAN NOT NULL,
    consent BOOLEAN NOT NULL,
    consent_asked BOOLEAN NOT NULL,
    consent_changed_at MOMENT TEXT,
    chosen_language TEXT,
    cap INTEGER,
    digest_only BOOLEAN NOT NULL,
    invited_to_apply BOOLEAN NOT NULL,
    outsider BOOLEAN NOT NULL,
    membership_checked_at MOMENT TEXT
);
INSERT INTO "people" VALUES(7000000001,'Moderator Heron','en',1,1,0,NULL,NULL,0,1,0,1,NULL,NULL,NULL,0,0,0,NULL);
INSERT INTO "people" VALUES(7000000002,'Patient Otter','en',1,1,0,NULL,NULL,0,1,1,1,'2027-01-04T12:00:00+00:00',NULL,NULL,0,0,0,NULL);
INSERT INTO "people" VALUES(7000000003,'Dr Owl','en',1,1,0,NULL,NULL,0,1,0,1,NULL,NULL,NULL,0,0,0,NULL);
INSERT INTO "people" VALUES(7000000004,'Badger','en',1,1,0,NULL,NULL,0,1,0,1,NULL,NULL,NULL,0,0,0,NULL);
INSERT INTO "people" VALUES(7000000006,'Stoat','en',1,0,0,NULL,NULL,0,1,0,0,NULL,NULL,NULL,0,0,0,NULL);
INSERT INTO "people" VALUES(7000000007,'Nurse Wren','en',1,1,0,NULL,NULL,0,1,0,1,NULL,NULL,NULL,0,0,0,NULL);
CREATE TABLE pings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL REFERENCES threads,
    helper INTEGER NOT NULL REFERENCES people,
    role TEXT NOT NULL,
    reason TEXT NOT NULL,
    merits JSON TEXT NOT NULL,
    department TEXT NOT NULL,
    state TEXT NOT NULL,
    sent_at MOMENT TEXT NOT NULL
);
INSERT INTO "pings" VALUES(1,1,7000000003,'doctor','department','[]','dermatology','answered','2027-01-04T12:00:00+00:00');
INSERT INTO "pings" VALUES(2,1,7000000004,'peer','experience','["illness"]','dermatology','answered','2027-01-04T12:00:00+00:00');
INSERT INTO "pings" VALUES(3,2,7000000003,'doctor','department','[]','dermatology','answered','2027-01-04T12:00:00+00:00');
CREATE TABLE preferences (name TEXT PRIMARY KEY, value JSON TEXT NOT NULL);
INSERT INTO "preferences" VALUES('emergency_number','"999"');
CREATE TABLE questions (
    id TEXT PRIMARY KEY,
    author TEXT,
    asked_at MOMENT TEXT,
    title TEXT NOT NULL DEFAULT '',
    text TEXT NOT NULL DEFAULT '',
    department TEXT,
    tags JSON TEXT NOT NULL DEFAULT '[]',
    age REAL,
    gender TEXT,
    -- 'import' is history that the operator vouches for. Any other source needs its authors' consent to be learned from.
    source TEXT NOT NULL DEFAULT 'import',
    private BOOLEAN NOT NULL DEFAULT 0,
    group_id INTEGER
);
INSERT INTO "questions" VALUES('2548bf8256114948a92ef7be991536cc','0b3ab6d443034fc6b41883d79a7030b8','2027-01-04T12:00:00+00:00','','I have an itchy red rash and eczema on my elbows. Which cream helps?
It began in spring.',NULL,'[]',NULL,NULL,'chat',0,-1002000000001);
INSERT INTO "questions" VALUES('539f5108e324446795666bee3c059fc6','0b3ab6d443034fc6b41883d79a7030b8','2027-01-04T12:00:00+00:00','','手肘上的湿疹很痒',NULL,'[]',NULL,NULL,'chat',1,NULL);
CREATE TABLE quotations (post INTEGER NOT NULL REFERENCES outbox ON DELETE CASCADE, question TEXT NOT NULL);
CREATE TABLE replies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL REFERENCES threads,
    sender INTEGER NOT NULL REFERENCES people,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    standing TEXT NOT NULL,
    profession TEXT NOT NULL,
    signature TEXT NOT NULL,
    score REAL,
    trained BOOLEAN NOT NULL,
    reasons JSON TEXT NOT NULL,
    words JSON TEXT NOT NULL,
    retracted BOOLEAN NOT NULL,
    hidden BOOLEAN NOT NULL,
    report TEXT,
    sent_at MOMENT TEXT NOT NULL
);
INSERT INTO "replies" VALUES(1,1,7000000004,7000000004,5,'peer','','',1.94533873581857696954e-01,0,'[["length", false], ["speed", true], ["rivals", true]]','[]',0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "replies" VALUES(2,1,7000000003,7000000003,5,'doctor','GP','',1.68492742592780103683e-01,0,'[["length", false], ["speed", true], ["standing", true]]','[]',0,0,NULL,'2027-01-04T12:00:00+00:00');
INSERT INTO "replies" VALUES(3,2,7000000003,7000000003,11,'doctor','GP','',2.71213754163857456713e-01,0,'[["length", false], ["standing", true], ["speed", true]]','[]',0,0,NULL,'2027-01-04T12:02:00+00:00');
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO "revision" VALUES(12);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    engine TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT NOT NULL,
    figures JSON TEXT NOT NULL,
    model INTEGER REFERENCES models,
    started_at MOMENT TEXT NOT NULL,
    finished_at MOMENT TEXT,
    labels INTEGER NOT NULL,
    device TEXT NOT NULL,
    questions_per_second REAL,
    requested BOOLEAN NOT NULL,
    attempts INTEGER NOT NULL,
    lease TEXT,
    heartbeat_at MOMENT TEXT
);
INSERT INTO "runs" VALUES(1,'router','queued','','{}',NULL,'2027-01-04T12:02:00+00:00',NULL,0,'',NULL,1,0,NULL,NULL);
INSERT INTO "runs" VALUES(2,'doctors','queued','','{}',NULL,'2027-01-04T12:02:00+00:00',NULL,0,'',NULL,1,0,NULL,NULL);
INSERT INTO "runs" VALUES(3,'helpers','queued','','{}',NULL,'2027-01-04T12:02:00+00:00',NULL,0,'',NULL,1,0,NULL,NULL);
INSERT INTO "runs" VALUES(4,'acceptance','queued','','{}',NULL,'2027-01-04T12:02:00+00:00',NULL,0,'',NULL,1,0,NULL,NULL);
CREATE TABLE threads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    question TEXT NOT NULL UNIQUE REFERENCES questions,
    asker INTEGER NOT NULL REFERENCES people,
    chat INTEGER NOT NULL,
    topic INTEGER,
    message INTEGER,
    private BOOLEAN NOT NULL,
    peers_welcome BOOLEAN NOT NULL,
    department TEXT NOT NULL,
    suggestions JSON TEXT NOT NULL,
    urgent BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    needs_doctor BOOLEAN NOT NULL,
    wave INTEGER NOT NULL,
    next_wave_at MOMENT TEXT,
    doctors_owed INTEGER NOT NULL,
    peers_owed INTEGER NOT NULL,
    waiting TEXT,
    similar JSON TEXT NOT NULL,
    language TEXT NOT NULL,
    reviewed BOOLEAN NOT NULL,
    opened_at MOMENT TEXT NOT NULL,
    active_at MOMENT TEXT NOT NULL
);
INSERT INTO "threads" VALUES(1,'2548bf8256114948a92ef7be991536cc',7000000002,-1002000000001,NULL,3,0,1,'dermatology','[]',0,'accepted',0,1,NULL,0,0,NULL,'[]','en',0,'2027-01-04T12:00:00+00:00','2027-01-04T12:00:00+00:00');
INSERT INTO "threads" VALUES(2,'539f5108e324446795666bee3c059fc6',7000000002,7000000002,NULL,4,1,0,'dermatology','[]',0,'open',0,1,NULL,0,0,NULL,'[]','zh',0,'2027-01-04T12:00:00+00:00','2027-01-04T12:02:00+00:00');
CREATE TABLE vectors (
    digest BLOB NOT NULL,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (digest, encoder)
);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX members_by_role ON members (role);
CREATE INDEX questions_by_time ON questions (asked_at);
CREATE INDEX questions_by_group ON questions (group_id) WHERE group_id NOT NULL;
CREATE INDEX questions_by_author ON questions (author);
CREATE INDEX answers_by_author ON answers (author);
CREATE INDEX applications_by_person ON applications (person);
CREATE INDEX threads_by_state ON threads (state);
CREATE INDEX threads_by_asker ON threads (asker);
CREATE INDEX threads_by_message ON threads (chat, message);
CREATE INDEX pings_by_thread ON pings (thread);
CREATE INDEX pings_by_helper ON pings (helper, sent_at);
CREATE INDEX pings_by_state ON pings (state, helper);
CREATE INDEX replies_by_thread ON replies (thread);
CREATE INDEX replies_by_sender ON replies (sender);
CREATE INDEX replies_reported ON replies (id) WHERE report = 'open';
CREATE INDEX replies_by_message ON replies (chat, message);
CREATE INDEX follow_ups_by_thread ON follow_ups (thread);
CREATE INDEX follow_ups_by_message ON follow_ups (chat, message);
CREATE INDEX fragments_by_thread ON fragments (thread);
CREATE INDEX fragments_by_message ON fragments (chat, message);
CREATE INDEX alerts_by_thread ON alerts (thread);
CREATE INDEX attachments_by_anchor ON attachments (chat, anchor);
CREATE INDEX moderator_actions_by_thread ON moderator_actions (thread);
CREATE INDEX inbox_pressing ON inbox (id) WHERE payload IS NOT NULL AND pressing;
CREATE INDEX inbox_by_age ON inbox (received_at);
CREATE INDEX outbox_waiting ON outbox (chat) WHERE body IS NOT NULL;
CREATE INDEX outbox_by_thread ON outbox (thread);
CREATE INDEX outbox_by_message ON outbox (chat, message);
CREATE INDEX quotations_by_post ON quotations (post);
CREATE INDEX quotations_by_question ON quotations (question);
CREATE TRIGGER departments_insert AFTER INSERT ON departments BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER departments_update AFTER UPDATE ON departments BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER departments_delete AFTER DELETE ON departments BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER members_insert AFTER INSERT ON members BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER members_update AFTER UPDATE ON members BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER members_delete AFTER DELETE ON members BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER questions_delete AFTER DELETE ON questions BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER answers_insert AFTER INSERT ON answers BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER answers_update AFTER UPDATE ON answers BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER answers_delete AFTER DELETE ON answers BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER people_update AFTER UPDATE OF consent ON people BEGIN UPDATE revision SET number = number + 1; END;
CREATE INDEX inbox_waiting ON inbox (skimmed, id) WHERE payload IS NOT NULL;
CREATE INDEX members_who_help ON members (telegram_id) WHERE role != 'patient' AND telegram_id NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',38);
INSERT INTO "sqlite_sequence" VALUES('outbox',54);
INSERT INTO "sqlite_sequence" VALUES('moderator_actions',5);
INSERT INTO "sqlite_sequence" VALUES('threads',2);
INSERT INTO "sqlite_sequence" VALUES('pings',3);
INSERT INTO "sqlite_sequence" VALUES('fragments',1);
INSERT INTO "sqlite_sequence" VALUES('replies',3);
INSERT INTO "sqlite_sequence" VALUES('attachments',1);
INSERT INTO "sqlite_sequence" VALUES('follow_ups',1);
INSERT INTO "sqlite_sequence" VALUES('drafts',1);
INSERT INTO "sqlite_sequence" VALUES('alerts',1);
INSERT INTO "sqlite_sequence" VALUES('applications',1);
INSERT INTO "sqlite_sequence" VALUES('runs',4);
INSERT INTO "sqlite_sequence" VALUES('passes',1);
INSERT INTO "sqlite_sequence" VALUES('models',1);
COMMIT;
