package search

import (
	"strings"
	"testing"
)

func TestRequestsAreUnderstood(t *testing.T) {
	var documents []Document
	for line := range strings.Lines(`mail delete_message Delete a message for good.
mail untrash_message Remove a message from the trash.
mail list_messages List the messages in the mailbox.
mail send_message Send an email.
chat create_room Create a room.
chat delete_or_leave_room Delete or leave a room.
chat upload_room_file Upload a file to a room.
chat list_room_files List the files of a room.
code createIssue Create an issue.
code mergePullRequest Merge a pull request.
code getPullRequest Get a pull request.
code listPendingPRs List the PRs that wait.
code detach_tag Detach a tag from an issue.
code create_tag Create a tag.
code get_artifact Get an artifact of a build.
code delete_artifact Delete an artifact of a build.`) {
		parts := strings.SplitN(line, " ", 3)
		documents = append(documents, Document{Source: parts[0], Name: parts[1], Description: parts[2]})
	}
	x := NewIndex(documents)
	for query, want := range map[string]string{
		"file a bug":                  "createIssue",
		"files in a room":             "list_room_files",
		"can you please leave a room": "delete_or_leave_room",
		"recover a deleted email":     "untrash_message",
		"untag an issue":              "detach_tag",
		"email Bob":                   "send_message",
		"which emails do I have":      "list_messages",
		"show the PR":                 "getPullRequest",
		"download a build's artifact": "get_artifact",
		"throw the artifact away":     "delete_artifact",
	} {
		if found, good := x.Find(query); len(found) == 0 || documents[found[0]].Name != want || !good {
			t.Errorf("%q found %v (good: %t), want %s first", query, found, good, want)
		}
	}
	for _, query := range []string{"", "please", "i", "quickly", "delete a dns zone", strings.Repeat("please ", 1e4), "\xff?"} {
		if _, good := x.Find(query); good {
			t.Errorf("%.20q has a good match", query)
		}
	}
}
