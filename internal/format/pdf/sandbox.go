package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"runtime"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxMemory bounds PDFium's memory.
	maxMemory    = 512 << 20
	wasmPageSize = 64 << 10

	// outSize has room for the most numbers that a function writes, which are those of a matrix.
	outSize = 32
)

// A sandbox is PDFium on wazero, with no files and no network. It calls PDFium's C functions
// itself: go-pdfium's wrappers make up to seven calls for each one, and keep a record of every
// object and annotation that they have returned.
type sandbox struct {
	library   implementation
	functions map[string]api.Function
	memory    reservation
	stack     [8]uint64

	out uint64 // the address to give a function that writes numbers
	err error  // of the first call that failed; later ones do nothing, and return 0
}

// implementation is go-pdfium's side of a sandbox. It also has a method Fn, whose type has no
// public name.
type implementation interface {
	CreateFileAccessReader(size int64, file io.ReadSeeker) (access *uint64, id *uint32, err error)
}

// A reservation is the sandbox's memory at its largest, so that growing copies nothing. The system
// provides only the pages that are touched.
type reservation []byte

func (r reservation) Reallocate(size uint64) []byte { return r[:size] }
func (r reservation) Free()                         {}

func newSandbox() (*sandbox, error) {
	s := &sandbox{functions: map[string]api.Function{}}
	dir := cacheDir()
	err := s.start(dir)
	if err != nil && dir != "" { // the cache is damaged, or its disk is full
		_ = os.RemoveAll(dir)
		err = s.start("")
	}
	if err != nil {
		return nil, err
	}
	s.out = s.allocate(outSize)
	return s, s.err
}

func (s *sandbox) start(cacheDir string) error {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return err
		}
		config = config.WithCompilationCache(cache)
	}
	allocator := func(_, _ uint64) experimental.LinearMemory {
		s.memory = make(reservation, maxMemory) // no sooner, or as much of the compiler's garbage would pile up
		return s.memory
	}
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(allocator))
	pool, err := webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal:      1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default is the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	if err != nil {
		return err
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return err
	}
	library, ok := instance.GetImplementation().(implementation)
	if !ok {
		return errors.New("go-pdfium is of an unknown version")
	}
	s.library = library
	return nil
}

func (s *sandbox) function(name string) api.Function {
	function, ok := s.functions[name]
	if !ok {
		results := reflect.ValueOf(s.library).MethodByName("Fn").Call([]reflect.Value{reflect.ValueOf(name)})
		function, _ = results[0].Interface().(api.Function)
		s.functions[name] = function
	}
	return function
}

func (s *sandbox) invoke(name string, arguments []uint64) uint64 {
	if s.err != nil {
		return 0
	}
	function := s.function(name)
	if function == nil {
		s.err = fmt.Errorf("PDFium has no function %s", name)
		return 0
	}
	copy(s.stack[:], arguments)
	s.err = function.CallWithStack(context.Background(), s.stack[:])
	if s.err != nil {
		return 0
	}
	return s.stack[0]
}

// call is for a function that returns a handle, a size, a truth value or nothing.
func (s *sandbox) call(name string, arguments ...uint64) uint64 {
	return uint64(uint32(s.invoke(name, arguments)))
}

func (s *sandbox) callInt(name string, arguments ...uint64) int {
	return int(int32(s.invoke(name, arguments)))
}

func (s *sandbox) callDouble(name string, arguments ...uint64) float64 {
	return math.Float64frombits(s.invoke(name, arguments))
}

// callText is for a function whose last two arguments are a buffer for UTF-16 and its size.
func (s *sandbox) callText(name string, arguments ...uint64) string {
	const terminator = 2
	size := s.call(name, append(arguments, 0, 0)...)
	if size <= terminator {
		return ""
	}
	buffer := s.allocate(size)
	defer s.call("free", buffer)
	s.call(name, append(arguments, buffer, size)...)
	return string(utf16.Decode(s.units(buffer, (size-terminator)/2)))
}

// entry calls a function that returns the text under a key of a dictionary.
func (s *sandbox) entry(name string, dictionary uint64, key string) string {
	return s.callText(name, dictionary, s.key(key))
}

// key writes a short string at out, and returns that address.
func (s *sandbox) key(key string) uint64 {
	copy(s.memory[s.out:s.out+outSize], key+"\x00")
	return s.out
}

// allocate returns the address of some zeros.
func (s *sandbox) allocate(size uint64) uint64 {
	address := s.call("calloc", size, 1)
	if s.err == nil && (address == 0 || address+size > maxMemory) {
		s.err = errors.New("out of memory")
	}
	return address
}

// units reads UTF-16 from memory that allocate returned.
func (s *sandbox) units(address, count uint64) []uint16 {
	if s.err != nil {
		return nil
	}
	units := make([]uint16, count)
	for i := range count {
		units[i] = binary.LittleEndian.Uint16(s.memory[address+2*i:])
	}
	return units
}

// outInt, outFloat and outDouble read the numbers at out, by their place.
func (s *sandbox) outInt(place uint64) uint32 {
	return binary.LittleEndian.Uint32(s.memory[s.out+4*place:])
}

func (s *sandbox) outFloat(place uint64) float64 {
	return float64(math.Float32frombits(s.outInt(place)))
}

func (s *sandbox) outDouble(place uint64) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(s.memory[s.out+8*place:]))
}

// setInt writes the first field of a structure that PDFium has allocated.
func (s *sandbox) setInt(address uint64, value uint32) {
	binary.LittleEndian.PutUint32(s.memory[address:], value)
}
