package web

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"syscall"
)

// The kernel's socket diagnostics, as sock_diag(7) and linux/inet_diag.h give them.
const (
	sockDiagByFamily = 20
	tcpListen        = 10
	everything       = ^uint32(0)
)

type socketID struct {
	LocalPort, RemotePort [2]byte // big-endian
	Local, Remote         [16]byte
	Interface             uint32
	Cookie                [2]uint32
}

type socketQuestion struct {
	Header                          syscall.NlMsghdr
	Family, Protocol, Extensions, _ uint8
	States                          uint32
	ID                              socketID
}

type socketAnswer struct {
	Header                        syscall.NlMsghdr
	Family, State, Timer, Retries uint8
	ID                            socketID
	Expires, Unread, Unsent, User uint32
}

// connectedUser returns the ID of the user whose program connected from client to server, or ""
// if that program is not on this machine.
func connectedUser(client, server netip.AddrPort) string {
	question := socketQuestion{Family: syscall.AF_INET6, Protocol: syscall.IPPROTO_TCP, States: everything}
	question.Header = syscall.NlMsghdr{Len: uint32(binary.Size(question)), Type: sockDiagByFamily, Flags: syscall.NLM_F_REQUEST}
	if client.Addr().Is4() {
		question.Family = syscall.AF_INET
	}
	id := &question.ID
	id.Cookie = [2]uint32{everything, everything}
	binary.BigEndian.PutUint16(id.LocalPort[:], client.Port())
	binary.BigEndian.PutUint16(id.RemotePort[:], server.Port())
	copy(id.Local[:], client.Addr().AsSlice())
	copy(id.Remote[:], server.Addr().AsSlice())

	answer, err := askKernel(question)
	// With no such connection, the kernel may describe whatever listens on the client's port.
	if err != nil || answer.Header.Type != sockDiagByFamily || answer.State == tcpListen {
		return ""
	}
	return strconv.FormatUint(uint64(answer.User), 10)
}

func askKernel(question socketQuestion) (answer socketAnswer, err error) {
	kernel, err := syscall.Socket(syscall.AF_NETLINK, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK, syscall.NETLINK_INET_DIAG)
	if err != nil {
		return answer, err
	}
	defer syscall.Close(kernel)
	message, _ := binary.Append(nil, binary.NativeEndian, question) // its size is fixed
	if _, err := syscall.Write(kernel, message); err != nil {
		return answer, err
	}
	message = make([]byte, binary.Size(answer))
	if _, err := syscall.Read(kernel, message); err != nil { // the answer is queued during the write
		return answer, err
	}
	_, err = binary.Decode(message, binary.NativeEndian, &answer)
	return answer, err
}
