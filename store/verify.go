package store

import (
	"bytes"
	"crypto/hmac"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"time"
)

// Verify checks the whole chain up to the head, with its marks, and then the archive. It returns the number of records.
// Its error names a damaged shelf that is among the known.
func (v *Vault) Verify(known ...Shelf) (int64, error) {
	records, err := v.verifyChain()
	if err != nil {
		return records, err
	}
	damage, err := v.Damaged(known...)
	if damage != nil {
		return records, damage
	}
	return records, err
}

// verifyChain reads a block at a time, so that calls go on meanwhile.
func (v *Vault) verifyChain() (int64, error) {
	var at head
	lines := make([]line, 0, blockSize)
	for {
		if done, err := v.verifyBlock(&at, lines); done || err != nil {
			return at.seq, err
		}
	}
}

func (v *Vault) verifyBlock(at *head, lines []line) (done bool, err error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	if err := v.follow(at, blockSize-(at.seq+1)%blockSize, func(r *Record) { lines = append(lines, r.line()) }); err != nil {
		return true, err
	}
	if len(lines) == 0 || !endsBlock(at.seq) {
		if at.seq != v.head.seq || !bytes.Equal(at.link, v.head.link) {
			return true, tampered("the log should end at record %d, and ends at %d", v.head.seq, at.seq)
		}
		return true, v.db.each("SELECT block FROM marks WHERE block < 0 OR block >= ?", []any{(at.seq + 1) / blockSize}, func(*sql.Rows) error {
			return tampered("it has marks of records that do not exist")
		})
	}
	marks, err := v.readMarks(at.seq/blockSize, at.seq/blockSize)
	if err == nil && !bytes.Equal(marks[0], marksOf(lines)) {
		err = tampered("the marks of records %d to %d do not match them", lines[0].seq, at.seq)
	}
	return false, err
}

// follow checks up to count more records of the chain, and visits each that is whole. The caller holds db.mu.
func (v *Vault) follow(at *head, count int64, visit func(*Record)) error {
	if v.closed {
		return errClosed
	}
	from := at.seq
	if from == 0 {
		from = math.MinInt64 // which also takes any row that was put in ahead of the chain
	}
	var r row
	var body sql.RawBytes
	return v.db.each("SELECT "+columns+", body FROM records WHERE seq > ? ORDER BY seq LIMIT ?", []any{from, count}, func(rows *sql.Rows) error {
		switch err := r.scan(rows, &body); {
		case err != nil:
			return err
		case r.Seq > at.seq+1:
			return tampered("record %d is missing", at.seq+1)
		case !v.follows(at.link, &r):
			return tampered("record %d does not match its link", r.Seq)
		case !v.vouched(&r, body):
			return tampered("the body of record %d was changed, removed or put back", r.Seq)
		}
		at.seq, at.link = r.Seq, r.link
		visit(&r.Record)
		return nil
	})
}

// linkOf returns a link as the file has it, which only its successor or the head vouches for. The caller holds db.mu.
func (v *Vault) linkOf(seq int64) (link []byte, err error) {
	err = v.db.each("SELECT link FROM records WHERE seq = ?", []any{seq}, func(rows *sql.Rows) error { return rows.Scan(&link) })
	return link, err
}

// A Checkpoint names the end of the chain at one moment. Kept elsewhere, it exposes a rollback of the whole file. It holds no secret.
type Checkpoint struct {
	Record int64     `json:"record"`
	Time   time.Time `json:"time"`
	Link   string    `json:"link"`
	MAC    string    `json:"mac"`
}

// checkpointMAC is called with db.mu held.
func (v *Vault) checkpointMAC(c Checkpoint) string {
	message := binary.BigEndian.AppendUint64(appendField(nil, "checkpoint"), uint64(c.Record))
	return hex.EncodeToString(v.mac(appendField(binary.BigEndian.AppendUint64(message, uint64(c.Time.Unix())), c.Link)))
}

// Checkpoint returns one of the log as it stands. It syncs the log first, or a power cut could pass for a rollback.
func (v *Vault) Checkpoint() (Checkpoint, error) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	c := Checkpoint{Record: v.head.seq, Time: time.Now().UTC().Truncate(time.Second), Link: hex.EncodeToString(v.head.link)}
	c.MAC = v.checkpointMAC(c)
	return c, v.write(true, nil, nil)
}

// Continues checks that the log goes on from a checkpoint. That means something only once [Vault.Verify] has passed.
func (v *Vault) Continues(c Checkpoint) error {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	const cause = "unless you restored a backup since then, someone put an older copy of the database back"
	link, err := v.linkOf(c.Record)
	switch made := c.Time.Format(time.RFC3339); {
	case err != nil:
		return err
	case !hmac.Equal([]byte(c.MAC), []byte(v.checkpointMAC(c))):
		return errors.New("this vault did not make that checkpoint: it is another home's or was edited, or else the whole vault was replaced")
	case c.Record > v.head.seq:
		return fmt.Errorf("the log was rolled back: it had %d records at %s, and has %d now; %s", c.Record, made, v.head.seq, cause)
	case c.Link != hex.EncodeToString(link):
		return fmt.Errorf("the log has forked: record %d is not the one that it had at %s; %s", c.Record, made, cause)
	}
	return nil
}
